latcrypt_layer(api USES core kpabe cpabe ibe gpv pre ipfe svm)
