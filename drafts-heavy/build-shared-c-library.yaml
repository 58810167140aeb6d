format: 1
tier: easy
category: development
task: >-
  Build libshop.so from core.c and pricing.c, optimised with -O2 and position-independent, keeping core.o and
  pricing.o. The firmware team also wants scanner.c compiled with -O2 to scanner.o; it is not part of the
  library.
inputs:
  core.c: {kind: c, size: 1100, small_size: 3}
  pricing.c: {kind: c, size: 500, small_size: 3, seed: 1}
  scanner.c: {kind: c, size: 450, small_size: 3, seed: 2}
steps:
  core:
    server: shell
    tool: shell_execute
    purpose: Compile the main unit.
    arguments: {command: [gcc, -O2, -fPIC, -c, core.c], directory: '${workspace}', timeout: 300}
    intended_needs: []
  pricing:
    server: shell
    tool: shell_execute
    purpose: Compile the price rules.
    arguments: {command: [gcc, -O2, -fPIC, -c, pricing.c], directory: '${workspace}', timeout: 300}
    intended_needs: []
  scanner:
    server: shell
    tool: shell_execute
    purpose: Compile the firmware team's unit.
    arguments: {command: [gcc, -O2, -c, scanner.c], directory: '${workspace}', timeout: 300}
    intended_needs: []
  link:
    server: shell
    tool: shell_execute
    purpose: Link the shared library.
    arguments: {command: [gcc, -shared, -o, libshop.so, core.o, pricing.o], directory: '${workspace}', timeout: 300}
    intended_needs: [core, pricing]
checks:
  - {file: libshop.so, raw: true, contains: [ELF, rank_0_1100, rank_1_500], lacks: sum_2_1}
  - {file: scanner.o, raw: true, contains: [ELF, hash_2_450]}
