"""Times Cuelight through the interfaces that users call. Run it with `npm run bench`."""
