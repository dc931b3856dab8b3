add_runner(armv7 entry.s --target=armv7-linux-gnueabihf -marm -mfpu=vfpv3)
