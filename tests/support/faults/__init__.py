"""One faulty project for each thing that a rule finds, and the harness that they all go through."""
