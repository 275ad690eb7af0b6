"""`python -m cuebook.cli`."""

from cuebook.cli.main import main

if __name__ == "__main__":
    main()
