test('simulation', executable('simulation', 'simulation.cpp', '../unit/hosts.cpp', dependencies: app), timeout: 300)
