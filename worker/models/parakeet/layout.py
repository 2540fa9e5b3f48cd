"""What the converted model's folder holds, and the shape of its encoder's output."""

DECODER, VOCABULARY = "decoder.safetensors", "vocabulary.json"
FRAME_MS = 80
MAX_FRAMES = 512  # at once: 41 s
# The encoder's layers, by file. The first block's states tell voices apart best: later layers have forgotten the
# speaker. Loading a block takes twice its size, and running it takes a workspace, so three need the least memory.
BLOCKS = {"encoder-0.xml": range(4), "encoder-1.xml": range(4, 14), "encoder-2.xml": range(14, 24)}
FIRST_BLOCK, *_, LAST_BLOCK = BLOCKS
