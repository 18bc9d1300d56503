"""Pictures of the crawler."""

from trundle.launch.pictures.pictures import Pictures


class StumpyPictures(Pictures):
    pass
