package stdlib

func defineHealth(api) {}
