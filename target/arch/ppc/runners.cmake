add_runner(ppc64le entry.s --target=powerpc64le-linux-gnu -mcpu=pwr8 -mfloat128)
add_runner(ppc64 entry.s --target=powerpc64-linux-musl -mcpu=pwr7 -mfloat128)
