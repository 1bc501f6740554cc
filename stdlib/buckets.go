package stdlib

func defineBuckets(api) {}
