; iselfuzz check x86-volatile-load-split-fpext.ll --target=x86_64 -mattr= --selector=dag -O0 --args='ptr 0x8010000; 0x8010000 = [x00 * 16]'
; expected: a volatile read of 16 bytes
; actual:   a volatile read of 8 bytes and a volatile read of 8 bytes
define <4 x double> @f(ptr %p) {
  %v = load volatile <4 x float>, ptr %p, align 16
  %r = fpext <4 x float> %v to <4 x double>
  ret <4 x double> %r
}
