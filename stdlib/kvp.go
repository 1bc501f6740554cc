package stdlib

func defineKVP(api) {}
