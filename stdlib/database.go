package stdlib

func defineDatabase(api) {}
