import sys

if __name__ == "__main__":
    try:
        from president.cli import main
    except KeyboardInterrupt:  # a first start can spend seconds here
        sys.exit(130)
    main()
