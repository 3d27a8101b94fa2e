programs += {
  'simulation': executable('simulation', 'simulation.cpp', '../unit/hosts.cpp', dependencies: app,
                           build_by_default: false),
}
