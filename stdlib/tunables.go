package stdlib

func defineTunables(api) {}
