package stdlib

func defineCallbacks(api) {}
