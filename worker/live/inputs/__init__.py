"""What comes in: cameras and files, as packets that outlive their connection."""
