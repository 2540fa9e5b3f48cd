"""What a picture shows of the room. The survey and the stages share it, and stages hand each other its types."""
