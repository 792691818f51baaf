"""One module a kind of result, each with `pictures(result)`, and the parts that they share."""
