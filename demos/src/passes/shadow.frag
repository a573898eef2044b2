// Depth is written without being asked for.
void main() {}
