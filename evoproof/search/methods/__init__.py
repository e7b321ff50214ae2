"""The tactics. They only propose plans; the kernel's rules check them."""
