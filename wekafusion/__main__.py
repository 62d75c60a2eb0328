"""`python -m wekafusion`."""

from wekafusion.cli import main

if __name__ == "__main__":
    main()
