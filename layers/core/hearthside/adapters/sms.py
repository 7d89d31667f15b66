"""Text messages, by SNS."""

from botocore.exceptions import BotoCoreError, ClientError

from hearthside.adapters.aws import client
from hearthside.base.services import Accepted, Letter, SendFailed

_PERMANENT = {"InvalidParameter", "ParameterValueInvalid", "AuthorizationError"}


class Sns:
    def __init__(self, origination_number: str) -> None:
        attributes = {
            "AWS.SNS.SMS.SMSType": "Transactional",
            "AWS.MM.SMS.OriginationNumber": origination_number,
        }
        self._attributes = {
            name: {"DataType": "String", "StringValue": text} for name, text in attributes.items()
        }

    def send(self, letter: Letter) -> Accepted:
        try:
            reply = client("sns").publish(
                PhoneNumber=letter.address, Message=letter.body, MessageAttributes=self._attributes
            )
        except ClientError as error:
            code = error.response["Error"]["Code"]
            raise SendFailed(code, permanent=code in _PERMANENT) from None
        except BotoCoreError as error:
            raise SendFailed(type(error).__name__) from None
        return Accepted(reply["MessageId"])
