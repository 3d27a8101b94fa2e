# shellcheck shell=bash
# apt upgrades a Slurm node from release 1.2.0. The steps are in upgrade/from-1.2.0.sh.
# The node has three rails, the rules of the old README, and a slower port for storage.
# kernel: 6.1
# product: apt

before_boot() {
  set_up_old_node apt
  use_the_old_rules
  add_three_rails
  add_adapter active 3 EDR
}

test_the_upgrade_under_a_job_never_drains_the_node() { upgrade_under_a_job apt; }

test_a_lost_rail_drains_the_node_and_its_return_resumes_it() { lose_and_regain_a_rail; }
