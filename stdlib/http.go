package stdlib

func defineHTTP(api) {}
