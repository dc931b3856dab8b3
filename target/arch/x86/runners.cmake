# The code that calls a helper may keep its stack less aligned than Linux's ABI
# asks, as i686-unknown-unknown does.
add_runner(x86_64 x86_64.s --target=x86_64-linux-gnu -march=x86-64 -mstackrealign)
add_runner(i686 i386.s --target=i686-linux-gnu -march=pentium4 -msse2 -mstackrealign)
