"""Speed, measured beside a yardstick taken in the same run. `make bench` prints it all."""
