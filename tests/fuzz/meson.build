executable('fuzz', 'targets.cpp', dependencies: app, link_args: '-fsanitize=fuzzer')
