package stdlib

func defineConvars(api) {}
