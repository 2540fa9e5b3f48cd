"""What the converted model's folder holds, and the shape of its encoder's output."""

ENCODER, DECODER, VOCABULARY = "encoder.xml", "decoder.safetensors", "vocabulary.json"
FRAME_MS = 80
MAX_FRAMES = 512  # at once: 41 s
VOICE_LAYERS = 4  # their states tell voices apart best; later layers have forgotten the speaker
