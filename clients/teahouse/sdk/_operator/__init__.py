"""The parts of `Operator`, one for each service that an operator calls."""
