package stdlib

func defineArena(api) {}
