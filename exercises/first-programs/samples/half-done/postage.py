# Postage
