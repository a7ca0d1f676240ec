"""Counter-based random numbers: a draw depends on its key and counter, never on the thread."""

import numpy as np

from patternsieve.core.kernels.jit import subroutine


@subroutine
def random_word(key: np.uint64, counter: int) -> np.uint64:
    """Word number `counter` of the SplitMix64 stream `key`. It can serve as a key itself."""
    word = np.uint64(key) + (np.uint64(counter) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
