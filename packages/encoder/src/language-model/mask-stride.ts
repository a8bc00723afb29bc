// Apart from the texts, so that an estimate of the work can know it and load no tokenizer.

/** One pass masks pieces this far apart, which is about the 15% that encoders are trained on. */
export const maskStride = 7;
