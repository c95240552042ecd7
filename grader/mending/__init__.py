"""The trusted side of the repair search, for any kind of code. A kind's part is a `Lead`."""
