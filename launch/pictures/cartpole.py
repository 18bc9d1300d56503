"""Pictures of the cart-pole."""

from trundle.launch.pictures.pictures import Pictures


class CartPolePictures(Pictures):
    pass
