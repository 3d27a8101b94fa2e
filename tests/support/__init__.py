"""What the black-box tests share: fake sysfs trees, a notify socket and ways to run the binary."""
