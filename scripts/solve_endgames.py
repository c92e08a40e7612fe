"""Solve every one-die endgame and write the tables that `hard` plays from. The result is the same on every run."""

import argparse

from tqdm import tqdm

from games.bots.endgame import tables
from games.bots.endgame.solver import solve
from games.bots.endgame.variants import all_variants


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    solutions = {variant: solve(variant) for variant in tqdm(all_variants(), unit="game")}
    tables.write(solutions, tables.PATH)
    print(f"Wrote {len(solutions)} tables, {tables.PATH.stat().st_size:,} bytes, to {tables.PATH}")


if __name__ == "__main__":
    main()
