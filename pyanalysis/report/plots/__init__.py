"""The parts that every feature's pictures are drawn with."""
