//! A shared tree of blocks: the body of a two-state pattern on the square grid.
