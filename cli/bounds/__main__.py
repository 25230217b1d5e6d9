"""`python -m bounds`."""

from bounds.commands import main

if __name__ == "__main__":
    main(prog_name="bounds")
