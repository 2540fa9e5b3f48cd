"""What goes out: the encoded programme, its copy to a streaming server, the recording and its hand-over."""
