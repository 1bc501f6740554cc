package stdlib

func defineVectors(api) {}
