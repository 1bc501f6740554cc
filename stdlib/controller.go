package stdlib

func defineController(api) {}
