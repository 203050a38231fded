"""Prints the mean rate of climb.

mcpview cat mcp://memory/balloon/track.csv -- mcpview serve --demo | python climb.py
"""
import csv
import sys


def seconds(clock: str) -> int:
    hours, minutes, rest = map(int, clock.split(":"))
    return hours * 3600 + minutes * 60 + rest


first, *_, last = csv.DictReader(sys.stdin)
metres = int(last["altitude_m"]) - int(first["altitude_m"])
elapsed = seconds(last["elapsed"]) - seconds(first["elapsed"])
print(f"{metres / elapsed:.1f} m/s over the last {elapsed} s")
