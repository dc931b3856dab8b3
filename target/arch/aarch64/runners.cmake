add_runner(aarch64 entry.s --target=aarch64-linux-gnu -march=armv8-a)
