version: 1
name: avr
triple: avr
on-request: true
# Each has jmp and call. The others have 8 KiB of flash, which few programs fit.
feature-sets:
  - {name: avr5, cpu: atmega328p}
  - {name: avr3, cpu: at43usb355}
  - {name: avr35, cpu: attiny167}
  - {name: xmega, cpu: atxmega64a1}
# simavr lacks the reduced core, and the arena's stack needs a 16-bit pointer.
conventions:
  # Return addresses have three bytes.
  - needs: "+avr6,+sram,-tinyencoding,-smallstack"
    linker: [clang++, -lsimavr]
    emulator: [simavr, large-flash]
  # Relative jumps wrap around.
  - needs: "-jmpcall,+sram,-tinyencoding,-smallstack"
    linker: [clang++, -lsimavr]
    emulator: [simavr, small-flash]
  - needs: "+sram,-tinyencoding,-smallstack"
    linker: [clang++, -lsimavr]
emulator: [simavr, medium-flash]
address-spaces:
  - {number: 0, holds-globals: true}
  - {number: 1, read-only: true}
