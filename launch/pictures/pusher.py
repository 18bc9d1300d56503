"""Pictures of the box-pusher."""

from trundle.launch.pictures.pictures import Pictures


class PusherPictures(Pictures):
    pass
