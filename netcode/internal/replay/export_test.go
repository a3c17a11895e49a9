package replay

// AppendChunk lets the fuzzer past the CRCs.
var AppendChunk = appendChunk
