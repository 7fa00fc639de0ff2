# The poster's second application: a row takes the class of the block that it adds least to.
study: prediction
compressor: table
prediction: [difference, ratio, relative, ncd]
